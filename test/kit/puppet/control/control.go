// Package control is what a puppet's relay and its test say to each other, as
// gob over one loopback connection. It is not for outside use.
package control

// Hello is the first thing that a relay sends.
type Hello struct {
	PID   int
	Dir   string
	Args  []string // after the relay's own
	Env   []string
	Child bool // started by [Spawn], and no sidecar
}

// Input is a piece of the relay's stdin. An empty one is the end of it.
type Input struct{ Data []byte }

// Verb is something that a relay can be told to do.
type Verb int

// The verbs.
const (
	Stdout        Verb = iota // write Data
	Stderr                    // write Data
	Exit                      // exit with Code
	StopReading               // leave stdin unread, after the read in progress
	IgnoreSignals             // survive SIGTERM, SIGINT, SIGHUP and SIGPIPE
	Spawn                     // start a child that holds stdout and stderr open
)

// Order is a verb and its operands. A relay carries orders out in sequence.
type Order struct {
	Verb Verb
	Data []byte
	Code int
}
