package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

// FirstLine returns a script's #! line as it is, with any byte order mark and carriage return, or "".
func FirstLine(path string) string { return firstLineIn(headOf(path)) }

func firstLineIn(head []byte) string {
	line, _, _ := strings.Cut(string(head), "\n")
	if !strings.HasPrefix(bom.Trim(line), "#!") {
		return ""
	}
	return strings.TrimRight(line, "\x00")
}

// checkFirstLine fails for a script that the system can't start by its #! line.
// The system's own error for one blames the script, or a program that is installed.
func checkFirstLine(line string) error {
	words := strings.Fields(strings.TrimPrefix(line, "#!"))
	if len(words) == 0 || runtime.GOOS == "windows" {
		return nil
	}
	// Some programs take a carriage return after an option, but none has one in its name.
	endsInName := len(words) == 1 || len(words) == 2 && filepath.Base(words[0]) == "env"
	switch _, err := os.Stat(words[0]); {
	case bom.Trim(line) != line:
		return errors.New("a byte order mark hides its first line; save it as UTF-8 without one")
	case endsInName && strings.HasSuffix(line, "\r"):
		return fmt.Errorf("its first line, %q, has a Windows line ending; save it with LF endings", line)
	case filepath.IsAbs(words[0]) && errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("its interpreter %q is missing; install it, or correct the file's first line", words[0])
	}
	return nil
}
