package mcp

import (
	"strings"
	"testing"
)

func TestAResultOfManySmallPartsStaysSmall(t *testing.T) {
	many := "[" + strings.Repeat("{},", 2*maxParts) + "{}]"
	for result, limit := range map[string]int{
		`{"tools":` + many + `}`:                   200 << 10,
		`{"messages":` + many + `}`:                100 << 10,
		`{"prompts":[{"arguments":` + many + `}]}`: 10 << 10,
		`{"_meta":{"a":` + many + `}}`:             2,
		`{"tools":[{"inputSchema":{"enum":` + many + `},"description":"` + strings.Repeat("x", 1<<20) + `"}]}`: 80 << 10,
	} {
		if size := len(simplified([]byte(result))); size > limit {
			t.Errorf("%.30s… becomes %d bytes; want at most %d", result, size, limit)
		}
	}
	if got := string(simplified([]byte(`{"content":[` + strings.Repeat(`"",`, maxParts) + `"last"]}`))); !strings.Contains(got, "blocks left out") {
		t.Errorf("too many blocks give %.200s", got)
	}
}
