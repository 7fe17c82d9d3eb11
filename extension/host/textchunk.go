package host

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// cutTextChunk reads the params of a plain text chunk as the Go SDK writes them.
// Most of a stream has this form, and decoding it by reflection is the largest
// cost of relaying it. Anything else, valid or not, is left to the decoder.
func cutTextChunk(raw []byte) (p extension.StreamChunkParams, ok bool) {
	rest, opens := bytes.CutPrefix(raw, []byte(`{"streamId":`))
	rest, closes := bytes.CutSuffix(rest, []byte(`}}`))
	id, rest, _ := bytes.Cut(rest, []byte(`,"seq":`))
	seq, text, _ := bytes.Cut(rest, []byte(`,"chunk":{"type":"text","text":`))
	number, err := strconv.ParseUint(string(seq), 10, 63)
	if !opens || !closes || err != nil || seq[0] == '0' {
		return p, false
	}
	streamID, idOK := unquote(id)
	content, textOK := unquote(text)
	chunk := extension.Chunk{Type: extension.ChunkText, Text: content}
	return extension.StreamChunkParams{StreamID: streamID, Seq: int64(number), Chunk: chunk}, idOK && textOK
}

// unquote fails unless quoted is exactly one valid JSON string.
func unquote(quoted []byte) (string, bool) {
	text, err := jsontext.AppendUnquote(make([]byte, 0, 64), quoted)
	return string(text), err == nil
}
