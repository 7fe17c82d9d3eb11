package host

import (
	"reflect"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

func TestCutTextChunkTakesTheWireType(t *testing.T) {
	want := extension.StreamChunkParams{StreamID: "s", Seq: 10, Chunk: extension.Chunk{Type: extension.ChunkText, Text: "é\n\"}},\"seq\":"}}
	raw, _ := jsonx.Marshal(want)
	if got, ok := cutTextChunk(raw); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gave %+v, %v", raw, got, ok)
	}
}

func FuzzCutTextChunkAgreesWithTheDecoder(f *testing.F) {
	for _, seq := range []string{"1", "01", "", "-1", "+1", "1.5", "9223372036854775808"} {
		for _, text := range []string{`"a"`, `""`, `"\u00e9"`, `"\ud800"`, "\"\xff\"", `"a","extra":"b"`, `"a"},"x":{"y":"b"`, `null`, `"a`, ``} {
			f.Add([]byte(`{"streamId":"s","seq":` + seq + `,"chunk":{"type":"text","text":` + text + `}}`))
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var want extension.StreamChunkParams
		err := jsonx.Strict(raw, &want)
		if got, ok := cutTextChunk(raw); ok && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("%q gave %+v; the decoder gave %+v, %v", raw, got, want, err)
		}
	})
}
