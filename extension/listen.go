package extension

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"strings"
	"sync"
)

// ListenAndServe runs a sidecar that reasonix-ls attaches to instead of starting
// it. address is "unix:PATH", and names the same socket as the manifest's
// runtime.address; a relative PATH starts at the working directory.
//
// Each connection gets a [Client] of its own, on which setup registers handlers.
// Connections overlap during a reload, so setup may run concurrently. Editor
// points are kept, since only reasonix-ls attaches. No host sets this process's
// environment: a sidecar with providers needs [EnvPluginName] set to its
// plugin's name, and fails the handshake without it.
//
// Only the owner may use the socket. One that a dead process left is replaced.
// When ctx ends, ListenAndServe stops the clients, removes the socket and
// returns nil.
func ListenAndServe(ctx context.Context, address string, setup func(*Client)) error {
	listener, err := listen(ctx, address)
	if err != nil {
		return err
	}
	var serving sync.WaitGroup
	defer serving.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	serving.Go(func() {
		<-ctx.Done()
		_ = listener.Close()
	})
	for {
		conn, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil {
				return nil
			}
			return err
		}
		serving.Go(func() { serveConn(ctx, conn, setup) })
	}
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	path, ok := strings.CutPrefix(address, "unix:")
	// A leading @ would make an abstract socket, which has no permissions.
	if !ok || path == "" || path[0] == '@' {
		return nil, fmt.Errorf("address %q is not supported; use unix:PATH", address)
	}
	if err := removeStale(ctx, path); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

// removeStale removes a socket that nobody listens on, and nothing else.
func removeStale(ctx context.Context, path string) error {
	info, err := os.Lstat(path)
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().Type() != fs.ModeSocket {
		return fmt.Errorf("%s exists and is not a socket", path)
	}
	if conn, err := new(net.Dialer).DialContext(ctx, "unix", path); err == nil {
		_ = conn.Close()
		return fmt.Errorf("another process is listening on %s", path)
	}
	if err := ctx.Err(); err != nil {
		return err // the failed dial proved nothing
	}
	return os.Remove(path)
}

func serveConn(ctx context.Context, conn net.Conn, setup func(*Client)) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	in := bufio.NewReader(conn)
	if _, err := in.Peek(1); err != nil {
		return // somebody only checked that the socket is alive
	}
	client := NewClient(in, conn)
	client.attached = true
	client.AssumeHost(HostName, FeatureProvenance, FeatureModel, FeatureDocuments, FeatureMentions)
	setup(client)
	if err := client.Serve(); err != nil && ctx.Err() == nil {
		log.Printf("connection ended: %v", err)
	}
}
