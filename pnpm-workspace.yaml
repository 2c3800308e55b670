packages:
  - packages/*
  - apps/*
  - tools

# TensorFlow is an optional peer: its native binding downloads a library when it installs.
autoInstallPeers: false

# Docs and examples import the packages from the root. The root's package.json cannot list them, because npm reads
# it when it installs from git, and does not know "workspace:".
publicHoistPattern:
  - "@fair/*"
