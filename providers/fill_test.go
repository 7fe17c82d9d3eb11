package providers

import "testing"

func TestCheckFIM(t *testing.T) {
	for fim, valid := range map[string]bool{
		"": true, "qwen": true, "{suffix}<m>{prefix}": true,
		"olama": false, "<a>{prefix}": false, "{prefix}{suffix}{prefix}": false,
	} {
		if err := (Spec{FIM: fim}).CheckFIM(); (err == nil) != valid {
			t.Errorf("%q: %v", fim, err)
		}
	}
}
