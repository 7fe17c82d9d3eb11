// Faulty is package faultymcp's server over standard input and output. Its
// arguments are the journal's path, and then the faults.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/faultymcp"
)

func main() {
	s := &faultymcp.Server{Journal: os.Args[1], Faults: os.Args[2:]}
	s.Note("start", os.Getpid())
	switch {
	case s.Has("exits"):
		fmt.Fprintln(os.Stderr, "no database at", os.Getenv("DB_TOKEN"))
		os.Exit(3)
	case s.Has("mute"):
		time.Sleep(time.Hour)
	case s.Has("stubborn"):
		_ = exec.Command(os.Args[0], s.Journal, "mute").Start()
		defer time.Sleep(time.Hour)
	}
	send := func(o faultymcp.Object) {
		if s.Has("banner") {
			fmt.Print("Welcome!\n{\"level\":\"info\",\"id\":1}\n[1]\n\n")
		}
		_ = json.NewEncoder(os.Stdout).Encode(o)
	}
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var m faultymcp.Message
		if in.Decode(&m) != nil {
			return
		}
		s.Note(m.Method, m.Params.Name)
		switch m.Params.Name {
		case "crash":
			fmt.Fprintln(os.Stderr, "out of luck")
			os.Exit(7)
		case "deaf":
			send(faultymcp.Reply(m, faultymcp.Text("no longer reading")))
			time.Sleep(time.Hour)
		case "huge":
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":"`, m.ID)
			faultymcp.Flood(os.Stdout)
		case "ask":
			var args struct{ Method string }
			_ = json.Unmarshal(m.Params.Arguments, &args)
			send(faultymcp.Object{"jsonrpc": "2.0", "id": "q", "method": args.Method, "params": faultymcp.Object{}})
			var answer faultymcp.Message
			_ = in.Decode(&answer)
			send(faultymcp.Reply(m, faultymcp.Text("the answer had the error "+string(answer.Error))))
		default:
			s.Answer(m, send)
		}
	}
}
