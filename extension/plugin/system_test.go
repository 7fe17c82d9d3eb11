package plugin

import "testing"

func TestAProgramsSystemIsReadFromItsHeader(t *testing.T) {
	linux, mac, windows := system{"linux", "amd64"}, system{"darwin", "arm64"}, system{"windows", "amd64"}
	for _, c := range []struct {
		parts map[int]string // by offset
		want  string
		runs  [3]bool // on linux, mac and windows
	}{
		{map[int]string{0: "\x7fELF", 18: "\x3e"}, "linux/amd64", [3]bool{true, false, false}},
		{map[int]string{0: "\x7fELF", 18: "\xb7"}, "linux/arm64", [3]bool{}},
		{map[int]string{0: "\xcf\xfa\xed\xfe\x07\x00\x00\x01"}, "darwin/amd64", [3]bool{false, true, false}},
		{map[int]string{0: "\xca\xfe\xba\xbe\x00\x00\x00\x02"}, "darwin", [3]bool{false, true, false}},
		{map[int]string{0: "MZ", 60: "\x80", 128: "PE\x00\x00\x64\x86"}, "windows/amd64", [3]bool{false, false, true}},
		{map[int]string{0: "MZ", 60: "\xff\xff\xff\xff"}, "windows", [3]bool{false, false, true}},
		{map[int]string{0: "#!/bin/sh\n"}, "", [3]bool{true, true, true}},
	} {
		head := make([]byte, 1024)
		for at, part := range c.parts {
			copy(head[at:], part)
		}
		built := builtFor(head)
		if runs := [3]bool{linux.runs(built), mac.runs(built), windows.runs(built)}; built.String() != c.want || runs != c.runs {
			t.Errorf("%q is for %q and runs on %v, want %q and %v", c.parts[0], built, runs, c.want, c.runs)
		}
	}
}
