package host

import (
	"fmt"
	"net"
	"time"
)

const (
	dialLimit = 2 * time.Second // for a sidecar that is starting to listen
	dialPause = 50 * time.Millisecond
)

// connect opens the transport that the manifest asks for.
func connect(s *sidecar) (transport, error) {
	if address := s.plugin.Runtime.Address; address != "" {
		return attach(s, address)
	}
	return spawn(s)
}

// socket is the transport to a sidecar that someone else runs.
type socket struct{ *net.UnixConn }

func attach(s *sidecar, path string) (transport, error) {
	for deadline := time.Now().Add(dialLimit); ; {
		conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
		if err == nil {
			return socket{conn}, nil
		}
		if time.Now().After(deadline) || waitFor(s.ctx.Done(), dialPause) {
			return nil, fmt.Errorf("nothing listens at unix:%s; start the sidecar, then reload: %w", path, err)
		}
	}
}

func (socket) Exited() <-chan struct{}           { return nil }
func (s socket) Release()                        { _ = s.CloseRead() }
func (socket) ExitDetails() (how, stderr string) { return "it closed the connection", "" }
func (socket) PID() int                          { return 0 }
