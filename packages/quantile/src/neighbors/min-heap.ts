/** A binary heap of whole numbers that gives back the one with the least key first. */
export class MinHeap {
  #keys = new Float64Array(256);
  #items = new Int32Array(256);
  size = 0;

  get leastKey(): number {
    return this.#keys[0];
  }

  push(key: number, item: number): void {
    if (this.size === this.#keys.length) this.#grow();
    let place = this.size++;
    for (let parent = (place - 1) >> 1; place > 0 && this.#keys[parent] > key; parent = (place - 1) >> 1) {
      this.#put(place, this.#keys[parent], this.#items[parent]);
      place = parent;
    }
    this.#put(place, key, item);
  }

  pop(): number {
    const least = this.#items[0];
    const size = --this.size;
    const key = this.#keys[size];
    let place = 0;
    for (let child = 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && this.#keys[child + 1] < this.#keys[child]) child++;
      if (this.#keys[child] >= key) break;
      this.#put(place, this.#keys[child], this.#items[child]);
      place = child;
    }
    this.#put(place, key, this.#items[size]);
    return least;
  }

  #put(place: number, key: number, item: number): void {
    this.#keys[place] = key;
    this.#items[place] = item;
  }

  #grow(): void {
    const [keys, items] = [this.#keys, this.#items];
    this.#keys = new Float64Array(2 * this.size);
    this.#items = new Int32Array(2 * this.size);
    this.#keys.set(keys);
    this.#items.set(items);
  }
}
