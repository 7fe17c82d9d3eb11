package jsonx

import (
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Counts holds counts of tokens, alone or within a T, which are never worth failing for.
// A count may be any number, in quotes or not, and is rounded. What can't be read is zero.
type Counts[T any] struct{ V T }

// UnmarshalJSON decodes as much of data into V as it can.
func (c *Counts[T]) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, &c.V, counting())
	return nil
}

var counting = sync.OnceValue(func() json.Options {
	return json.JoinOptions(lenient, json.WithUnmarshalers(json.UnmarshalFromFunc(readCount)))
})

// readCount also skips a value of the wrong shape, which would hide the counts after it.
func readCount(in *jsontext.Decoder, to any) error {
	if count, ok := to.(*int); ok {
		value, err := in.ReadValue()
		if n, _ := strconv.ParseFloat(strings.Trim(string(value), `"`), 64); n >= 0 && n <= math.MaxInt32 {
			*count = int(math.Round(n))
		}
		return err
	}
	if reflect.TypeOf(to).Elem().Kind() == reflect.Struct && in.PeekKind() != '{' {
		return in.SkipValue()
	}
	return errors.ErrUnsupported
}
