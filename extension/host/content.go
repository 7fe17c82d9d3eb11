package host

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const (
	maxInline      = 64 << 10 // a larger payload travels by reference
	pageSize       = 256 << 10
	maxObjects     = 64 // kept for each sidecar
	maxObjectBytes = 16 << 20
)

// payload is a point's payload, encoded once for everyone who gets it.
type payload struct {
	data []byte
	ref  *extension.ContentRef // nil when it travels inline
}

func encodePayload(v any) (*payload, error) {
	data, err := jsonx.Marshal(v)
	switch {
	case err != nil:
		return nil, err
	case len(data) > extension.MaxFrameBytes:
		return nil, ErrTooLarge
	case len(data) <= maxInline:
		return &payload{data: data}, nil
	}
	digest := sha256.Sum256(data)
	return &payload{data, &extension.ContentRef{
		JSONPointer: "/payload", ContentRef: "content_" + rand.Text(), TotalBytes: len(data), SHA256: hex.EncodeToString(digest[:]),
	}}, nil
}

// closeParams ends the params object that head opens with the payload's members.
func (p *payload) closeParams(head []byte) []byte {
	if p.ref != nil {
		return fmt.Appendf(head, `,"payload":null,"externalized":[{"jsonPointer":%q,"contentRef":%q,"totalBytes":%d,"sha256":%q}]}`,
			p.ref.JSONPointer, p.ref.ContentRef, p.ref.TotalBytes, p.ref.SHA256)
	}
	return slices.Concat(head, []byte(`,"payload":`), p.data, []byte("}"))
}

// contentStore holds the latest large payloads that one sidecar was sent refs to.
type contentStore struct {
	mu      sync.Mutex
	objects []*payload
	size    int
	pinned  map[*payload]bool // those of calls under way, which can't expire
}

// hold makes p readable, at least until release is called.
func (c *contentStore) hold(p *payload) {
	if p.ref == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pinned == nil {
		c.pinned = map[*payload]bool{}
	}
	c.pinned[p] = true
	if !slices.Contains(c.objects, p) {
		c.objects, c.size = append(c.objects, p), c.size+len(p.data)
	}
	count := len(c.objects)
	c.objects = slices.DeleteFunc(c.objects, func(old *payload) bool {
		expired := (count > maxObjects || c.size > maxObjectBytes) && !c.pinned[old]
		if expired {
			count, c.size = count-1, c.size-len(old.data)
		}
		return expired
	})
}

func (c *contentStore) release(p *payload) {
	if p.ref == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pinned, p)
}

func (c *contentStore) find(ref string) *payload {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.objects {
		if p.ref.ContentRef == ref {
			return p
		}
	}
	return nil
}

func (r *run) readContent(raw []byte) (any, error) {
	var params extension.ContentReadParams
	if err := r.decode(raw, &params); err != nil {
		return nil, extension.ReasonInvalidParams.Errorf("%v", err)
	}
	if params.ContentRef == "" || params.Offset < 0 {
		return nil, extension.ReasonInvalidParams.Errorf("give a contentRef and an offset of 0 or more")
	}
	p := r.content.find(params.ContentRef)
	if p == nil || params.Offset > len(p.data) {
		return nil, extension.ReasonContentRefExpired.Errorf("the content is unknown, or the offset is past its end")
	}
	end := min(params.Offset+pageSize, len(p.data))
	page := extension.ContentReadResult{ContentRef: params.ContentRef, Offset: params.Offset,
		Data: p.data[params.Offset:end], TotalBytes: len(p.data), SHA256: p.ref.SHA256, Encoding: "utf8"}
	if end < len(p.data) {
		page.NextOffset = end
	}
	return page, nil
}

// replacement returns the JSON of a ruling's replacement, which may name an
// object that the host holds.
func (r *run) replacement(ruling *extension.InterceptResult) (json.RawMessage, error) {
	inline := len(ruling.Replacement) > 0 && string(ruling.Replacement) != "null"
	switch {
	case len(ruling.Externalized) == 0 && inline:
		return ruling.Replacement, nil
	case len(ruling.Externalized) == 0:
		return nil, errors.New("it is missing")
	}
	named := ruling.Externalized[0]
	p := r.content.find(named.ContentRef)
	if inline || len(ruling.Externalized) > 1 || named.JSONPointer != "/replacement" ||
		p == nil || named.SHA256 != p.ref.SHA256 || named.TotalBytes != p.ref.TotalBytes {
		return nil, errors.New("its content ref matches nothing that the host holds")
	}
	return p.data, nil
}
