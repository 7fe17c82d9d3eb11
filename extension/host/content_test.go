package host

import (
	"strings"
	"testing"
)

func payloadOf(t *testing.T, size int) *payload {
	t.Helper()
	p, err := encodePayload(strings.Repeat("x", size-len(`""`)))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheStoreExpiresOldObjectsButNotThoseInUse(t *testing.T) {
	for size, kept := range map[int]int{maxInline + 1: maxObjects, 4 << 20: 4} {
		var store contentStore
		var all []*payload
		for i := range kept + 1 {
			all = append(all, payloadOf(t, size))
			store.hold(all[i])
			if i > 0 {
				store.release(all[i])
			}
		}
		for i, p := range all {
			if held := store.find(p.ref.ContentRef) != nil; held != (i != 1) {
				t.Errorf("object %d of %d bytes: held is %v", i, size, held)
			}
		}
	}
}
