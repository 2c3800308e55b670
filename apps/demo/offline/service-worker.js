// The build puts BUILD, its version and the list of its files, before this text.
const PREFIX = `fair-demo ${self.registration.scope} `;
const CACHE = PREFIX + BUILD.version;

async function forgetOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

async function fromHostOrCache(request) {
  const cache = await caches.open(CACHE);
  const response = await fetch(request).catch(() => undefined);
  if (!response?.ok) return (await cache.match(request, { ignoreVary: true })) ?? response ?? Response.error();
  // A full cache must not keep the file from the page.
  cache.put(request, response.clone()).catch(() => {});
  return response;
}

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(BUILD.files)));
});
self.addEventListener("activate", (event) => {
  event.waitUntil(forgetOlderBuilds().then(() => self.clients.claim()));
});
self.addEventListener("fetch", (event) => event.respondWith(fromHostOrCache(event.request)));
