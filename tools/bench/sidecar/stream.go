package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// stream answers a prompt of the form "send N chunks at R a second". Chunk i is
// the last three digits of i and a space. Each millisecond's chunks are one write.
func stream(f frame) error {
	var call struct{ Params extension.StreamOpenParams }
	if err := json.Unmarshal(f.line, &call); err != nil {
		return err
	}
	var count, rate int
	for _, message := range call.Params.Request.Messages {
		if i := strings.LastIndex(message.Content, "send "); i >= 0 {
			_, _ = fmt.Sscanf(message.Content[i:], "send %d chunks at %d a second", &count, &rate) // other text asks for none
		}
	}
	if err := f.reply(extension.Accepted{Accepted: true}); err != nil {
		return err
	}
	id := call.Params.StreamID
	head := fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{"streamId":%q,"seq":`, extension.MethodStreamChunk, id)
	frames := chunkFrames(id)
	var batch []byte
	tick := time.NewTicker(time.Millisecond) // It skips a missed tick, so a delay causes no burst.
	defer tick.Stop()
	for sent := 0; sent < count; <-tick.C {
		batch = batch[:0]
		for end := min(count, sent+max(1, rate/1000)); sent < end; sent++ {
			batch = frames[sent%len(frames)].appendChunk(batch, sent)
		}
		if _, err := os.Stdout.Write(batch); err != nil {
			return err
		}
	}
	_, err := fmt.Printf(`%s%d,"chunk":{"type":"done"}}}`+"\n"+`{"jsonrpc":"2.0","method":%q,"params":{"streamId":%q,"lastSeq":%[2]d}}`+"\n",
		head, count+1, extension.MethodStreamEnd, id)
	return err
}
