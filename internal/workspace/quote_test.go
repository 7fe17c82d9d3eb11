package workspace

import "testing"

func TestQuoteLacksWhatTheGuardsHid(t *testing.T) {
	const original = "const password: \"a\" = \"Tr0ub4dor-3xyz\"\npin, user, pw = '917', 'bob', 'q\\'z7ä!'\n" +
		"login(\"Tr0ub4dor-3xyz\")\n// gone: orchid database\nopen(database)\n"
	const shown = "const password: \"a\" = \"MASK\"\npin, user, pw = 'MASK', 'bob', 'MASK'\n" +
		"login(\"Tr0ub4dor-3xyz\")\nopen(database)\n"
	q := NewQuoter(original, shown)
	for text, want := range map[string]string{
		`Type '"Tr0ub4dor-3xyz"' is not assignable to type '"a"'.`: `Type '"[HIDDEN]"' is not assignable to type '"a"'.`,
		`unknown word TR0UB4DOR-3XYZ`:                              `unknown word [HIDDEN]`,
		`917 is no string, nor is 19170`:                           `[HIDDEN] is no string, nor is 19170`,
		`"q'z7ä!" is short for bob`:                                `"q[HIDDEN]" is short for bob`,
		`"orchi" or "orchid"?`:                                     `"orchi" or "[HIDDEN]"?`,
		`database is unused, and so is password`:                   `database is unused, and so is password`,
	} {
		if got := q.Quote(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	q = NewQuoter("key = \"Zx81-long-value-Qw77\"\n", "key = \"*\"\n")
	if got := q.Quote(`cannot use "Zx81-long-va... as int`); got != `cannot use "[HIDDEN]... as int` {
		t.Errorf("a shortened value gave %s", got)
	}
}
