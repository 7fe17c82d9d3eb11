// Command sidecar is the plugin that the benchmarks give to both hosts. It lets
// every intercept continue without decoding its payload, and at shutdown writes
// when each one arrived to NAME.log in the folder given as its argument. If its
// manifest lists a provider, it serves that model.
//
// It is part of reasonix-ls and not for outside use.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// frame is the head of a message, and the whole line.
type frame struct {
	id, method, point string
	line              []byte
}

type sidecar struct {
	name, logs string
	models     []extension.ProviderDescriptor
	arrivals   []byte
	decoder    jsontext.Decoder
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: sidecar FOLDER")
	}
	s := &sidecar{name: os.Getenv(extension.EnvPluginName), logs: os.Args[1]}
	in := bufio.NewScanner(os.Stdin)
	in.Buffer(make([]byte, 256<<10), extension.MaxFrameBytes)
	for in.Scan() {
		arrived := time.Now()
		if err := s.handle(s.head(in.Bytes()), arrived); err != nil {
			log.Fatal(err)
		}
	}
}

// head reads no further than it must, so that a payload's size costs nothing here.
func (s *sidecar) head(line []byte) frame {
	f := frame{line: line}
	s.decoder.Reset(bytes.NewBuffer(line))
	next := func() string {
		token, _ := s.decoder.ReadToken() // the hosts write valid JSON
		return token.String()
	}
	next()
	for s.decoder.PeekKind() == '"' && f.method != extension.MethodEvent && (f.id == "" || f.point == "") {
		switch next() {
		case "id":
			id, _ := s.decoder.ReadValue()
			f.id = string(id)
		case "method":
			f.method = next()
		case "params":
			if f.method == extension.MethodIntercept {
				next()
			} else {
				_ = s.decoder.SkipValue()
			}
		case "event":
			f.point = next()
		default:
			_ = s.decoder.SkipValue()
		}
		if s.decoder.PeekKind() == '}' && s.decoder.StackDepth() > 1 {
			next()
		}
	}
	return f
}

func (s *sidecar) handle(f frame, arrived time.Time) error {
	switch f.method {
	case extension.MethodIntercept:
		s.arrivals = fmt.Appendf(s.arrivals, "%s %d\n", f.point, arrived.UnixNano())
		return f.reply(extension.InterceptResult{Decision: extension.InterceptDecisionAllow})
	case extension.MethodInitialize:
		return s.greet(f)
	case extension.MethodCatalog:
		return f.reply(extension.CatalogResult{Providers: s.models})
	case extension.MethodStreamOpen:
		return stream(f)
	case extension.MethodStreamCancel:
		return f.reply(extension.StreamCancelResult{})
	case extension.MethodShutdown:
		if err := os.WriteFile(filepath.Join(s.logs, s.name+".log"), s.arrivals, 0o600); err != nil {
			return err
		}
		return f.reply(extension.Accepted{Accepted: true})
	}
	return nil
}

func (s *sidecar) greet(f frame) error {
	var call struct{ Params extension.InitializeParams }
	if err := json.Unmarshal(f.line, &call); err != nil {
		return err
	}
	manifest := call.Params.Manifest
	s.models = []extension.ProviderDescriptor{}
	for _, ref := range manifest.Providers {
		s.models = append(s.models, extension.ProviderDescriptor{Ref: ref, ContextWindow: 100_000_000, Tools: true})
	}
	return f.reply(extension.Declaration{ProtocolVersion: "2", Name: s.name, Version: "1.0.0",
		Subscriptions: manifest.Intercepts, Providers: s.models})
}

func (f frame) reply(result any) error {
	body, _ := json.Marshal(result) // the wire types always encode
	_, err := fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", f.id, body)
	return err
}
