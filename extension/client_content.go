package extension

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// resolve returns the payload, fetching it if the host sent a ref in its place.
func (c *Client) resolve(ctx context.Context, inline []byte, refs []ContentRef) ([]byte, error) {
	if len(refs) == 0 {
		return inline, nil
	}
	ref := refs[0]
	if len(refs) > 1 || ref.JSONPointer != "/payload" {
		return nil, ReasonInvalidParams.Errorf("externalized must hold one ref, for /payload")
	}
	if ref.TotalBytes < 0 || ref.TotalBytes > MaxFrameBytes {
		return nil, ReasonFrameTooLarge.Errorf("%s has %d bytes; the limit is %d", ref.ContentRef, ref.TotalBytes, MaxFrameBytes)
	}
	data := make([]byte, 0, ref.TotalBytes)
	for len(data) < ref.TotalBytes {
		var page ContentReadResult
		if err := c.call(ctx, MethodContentRead, ContentReadParams{ref.ContentRef, len(data)}, &page); err != nil {
			return nil, fmt.Errorf("reading %s: %w", ref.ContentRef, err)
		}
		data = append(data, page.Data...)
		if page.NextOffset == 0 || len(page.Data) == 0 {
			break
		}
	}
	if sum := sha256.Sum256(data); len(data) != ref.TotalBytes || hex.EncodeToString(sum[:]) != ref.SHA256 {
		return nil, ReasonProtocolError.Errorf("%s does not match its size and SHA-256", ref.ContentRef)
	}
	return data, nil
}
