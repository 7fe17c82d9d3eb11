package main

import (
	"strconv"
	"strings"
)

// spellings are ways to write one chunk in JSON. A stream cycles through them,
// so that its rate doesn't depend on one encoder's output.
var spellings = []string{
	// Compact, as Go and JavaScript write it.
	`{"jsonrpc":"2.0","method":"extension/provider/stream/chunk","params":{"streamId":"$id","seq":$seq,"chunk":{"type":"text","text":"$digits "}}}`,
	// With Python's spaces.
	`{"jsonrpc": "2.0", "method": "extension/provider/stream/chunk", "params": {"streamId": "$id", "seq": $seq, "chunk": {"type": "text", "text": "$digits "}}}`,
	// With sorted members.
	`{"jsonrpc":"2.0","method":"extension/provider/stream/chunk","params":{"chunk":{"text":"$digits ","type":"text"},"seq":$seq,"streamId":"$id"}}`,
	// With the envelope last, and optional escapes.
	`{"params":{"seq":$seq,"streamId":"$id","chunk":{"type":"text","text":"$digits\u0020"}},"method":"extension\/provider\/stream\/chunk","jsonrpc":"2.0"}`,
}

// chunkFrame is a spelling that is split around its placeholders.
type chunkFrame []string

func chunkFrames(streamID string) (frames []chunkFrame) {
	fill := strings.NewReplacer("$id", streamID, "$seq", "|$seq|", "$digits", "|$digits|")
	for _, spelling := range spellings {
		frames = append(frames, strings.Split(fill.Replace(spelling)+"\n", "|"))
	}
	return frames
}

// appendChunk adds the line of chunk i, which counts from 0.
func (f chunkFrame) appendChunk(batch []byte, i int) []byte {
	for _, part := range f {
		switch part {
		case "$seq":
			batch = strconv.AppendInt(batch, int64(i+1), 10)
		case "$digits":
			batch = append(batch, byte('0'+i/100%10), byte('0'+i/10%10), byte('0'+i%10))
		default:
			batch = append(batch, part...)
		}
	}
	return batch
}
