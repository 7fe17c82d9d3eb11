// Relay is the process behind a puppet. It passes its stdio to the test that
// listens at the address in its first argument, and ends when that test hangs
// up. It is not for outside use.
package main

import (
	"encoding/gob"
	"log"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet/control"
)

const childFlag = "--child"

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: relay ADDRESS [ARG]...")
	}
	conn, err := net.Dial("tcp", os.Args[1])
	check(err)
	dir, err := os.Getwd()
	check(err)
	hello := control.Hello{PID: os.Getpid(), Dir: dir, Args: os.Args[2:], Env: os.Environ()}
	hello.Child = len(hello.Args) > 0 && hello.Args[0] == childFlag
	out := gob.NewEncoder(conn)
	check(out.Encode(hello))

	var deaf atomic.Bool
	if !hello.Child {
		go forward(out, &deaf)
	}
	for in := gob.NewDecoder(conn); ; {
		var order control.Order
		if in.Decode(&order) != nil {
			return
		}
		obey(order, &deaf)
	}
}

func forward(out *gob.Encoder, deaf *atomic.Bool) {
	buf := make([]byte, 64<<10)
	for !deaf.Load() {
		n, _ := os.Stdin.Read(buf)
		if out.Encode(control.Input{Data: buf[:n]}) != nil || n == 0 {
			return
		}
	}
}

func obey(order control.Order, deaf *atomic.Bool) {
	switch order.Verb {
	case control.Stdout:
		_, _ = os.Stdout.Write(order.Data)
	case control.Stderr:
		_, _ = os.Stderr.Write(order.Data)
	case control.Exit:
		os.Exit(order.Code)
	case control.StopReading:
		deaf.Store(true)
	case control.IgnoreSignals:
		signal.Ignore(syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	case control.Spawn:
		self, err := os.Executable()
		check(err)
		child := exec.Command(self, os.Args[1], childFlag)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		check(child.Start())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
