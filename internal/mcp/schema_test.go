package mcp

import (
	"strings"
	"testing"
)

func TestSchemasAreRepaired(t *testing.T) {
	const empty = `{"type":"object","properties":{}}`
	within := func(property string) string { return `{"type":"object","properties":{"p":` + property + `}}` }
	const sound = `{"type":"object","properties":{"z":{"maximum":9223372036854775807,"default":null},"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"enum":[1]}},"required":["z"]}`
	for written, want := range map[string]string{
		``: empty, `null`: empty, `{}`: empty, `{"type":["object","null"],"properties":[],"required":true,"$schema":"x"}`: empty,
		sound:                                sound,
		within(`{"type":"array"}`):           within(`{"type":"array","items":{}}`),
		within(`{"items":[{"type":"int"}]}`): within(`{"items":{"anyOf":[{}]}}`),
		within(`{"$ref":"#"}`):               within(`{}`),
		within(`true`):                       within(`{}`),
		within(`{"$ref":"https://x.example/s","required":true,"exclusiveMinimum":true,"description":null}`): within(`{}`),
		`{"oneOf":[{"properties":{"p":{"const":1}},"required":["p"]},{"properties":{"p":{"const":2}}}]}`:    within(`{"anyOf":[{"const":1},{"const":2}]}`),
		`{"allOf":[{"properties":{"p":{}},"required":["p","q"]},{"$ref":"#"}]}`:                             `{"type":"object","properties":{"p":{}},"required":["p"]}`,

		within(`{"type":"string","description":"A key.","pattern":"\\p{L}","maxLength":10000}`):  within(`{"type":"string","description":"A key. (pattern: \\p{L}, maxLength: 10000)"}`),
		within(`{"type":"array","maxItems":5000,"items":{"pattern":"a","not":{"pattern":"b"}}}`): within(`{"type":"array","items":{},"description":"(maxItems: 5000)"}`),
		`{"type":"object","properties":{"pattern":{}},"if":{},"then":{}}`:                        `{"type":"object","properties":{"pattern":{}}}`,
	} {
		if got, _, err := repairSchema([]byte(written)); string(got) != want || err != nil {
			t.Errorf("%s gives\n%s, %v; want\n%s", written, got, err, want)
		}
	}
	for written, want := range map[string]string{
		`7`: "not an object", `{"type":"array"}`: "not an object",
		strings.Repeat(`{"items":`, 40) + "{}" + strings.Repeat("}", 40): "32 levels",
		`{"title":"` + strings.Repeat("x", maxSchemaBytes) + `"}`:        "64 KiB",
	} {
		if _, _, err := repairSchema([]byte(written)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v; want %q", written, err, want)
		}
	}
}

func TestNoServersPrefixStartsWithAnothers(t *testing.T) {
	names := []string{"docs", "docs_", "_docs", "docs__x", "docs_x", "docs.x", "docs x", "文档", "资料", "_", strings.Repeat("a", 90), strings.Repeat("a", 91)}
	for _, a := range names {
		if name := newNamer(a).name(strings.Repeat("é.", 60)); len(name) > maxName || foreign().MatchString(name) {
			t.Errorf("%q gives %q", a, name)
		}
		for _, b := range names {
			if a != b && strings.HasPrefix(prefixOf(a), prefixOf(b)) {
				t.Errorf("%s starts with %s", prefixOf(a), prefixOf(b))
			}
		}
	}
}
