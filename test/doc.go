// Package test holds the integration tests. They build the server and the
// examples, and drive them from outside: through a fake or a real editor, with
// child processes as sidecars and a model on loopback. Start with newWorld.
//
// It is part of reasonix-ls and not for outside use.
package test
