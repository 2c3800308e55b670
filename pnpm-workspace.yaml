packages:
  - packages/*
  - apps/*

# TensorFlow is an optional peer: its native binding downloads a library when it installs.
autoInstallPeers: false
