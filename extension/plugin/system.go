package plugin

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
)

// ExpandSystem puts this system's names, as Go spells them, in place of ${os} and ${arch}.
func ExpandSystem(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "${os}", runtime.GOOS), "${arch}", runtime.GOARCH)
}

// system is what a program runs on. An empty arch is one that is not known, or several.
type system struct{ os, arch string }

func (s system) String() string { return strings.TrimSuffix(s.os+"/"+s.arch, "/") }

func thisSystem() system { return system{runtime.GOOS, runtime.GOARCH} }

// CheckProgram fails for a file that this system can't start, as a program or as a script.
func CheckProgram(path string) error {
	head := headOf(path)
	return cmp.Or(checkSystem(head), checkFirstLine(firstLineIn(head)))
}

// CheckSystem fails for a program that was built for another system.
func CheckSystem(path string) error { return checkSystem(headOf(path)) }

func checkSystem(head []byte) error {
	if built := builtFor(head); !thisSystem().runs(built) {
		return fmt.Errorf("it was built for %s, and this is %s; build it again here", built, thisSystem())
	}
	return nil
}

// headOf returns a regular file's first KiB, with zeros for all that can't be read.
func headOf(path string) []byte {
	head := make([]byte, 1024)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return head
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.ReadFull(file, head)
	}
	return head
}

// builtFor reads the header of an ELF, Mach-O or PE file. Any other, such as a script, gives the zero value.
func builtFor(head []byte) system {
	le := binary.LittleEndian
	switch {
	case bytes.HasPrefix(head, []byte("\x7fELF")):
		return system{"linux", map[uint16]string{3: "386", 40: "arm", 62: "amd64", 183: "arm64", 243: "riscv64"}[le.Uint16(head[18:])]}
	case le.Uint32(head) == 0xfeedfacf:
		return system{"darwin", map[uint32]string{0x01000007: "amd64", 0x0100000c: "arm64"}[le.Uint32(head[4:])]}
	case binary.BigEndian.Uint32(head) == 0xcafebabe && binary.BigEndian.Uint32(head[4:]) < 45: // A Java class has a version of 45 or more.
		return system{os: "darwin"}
	case bytes.HasPrefix(head, []byte("MZ")):
		pe := head[min(le.Uint32(head[60:]), uint32(len(head)-6)):]
		if !bytes.HasPrefix(pe, []byte("PE\x00\x00")) {
			return system{os: "windows"}
		}
		return system{"windows", map[uint16]string{0x14c: "386", 0x8664: "amd64", 0xaa64: "arm64"}[le.Uint16(pe[4:])]}
	}
	return system{}
}

func (s system) runs(built system) bool {
	if s.os != "darwin" && s.os != "windows" {
		s.os = "linux" // The other systems use ELF too.
	}
	emulated := s.arch == "amd64" && built.arch == "386" || s.arch == "arm64" && s.os != "linux"
	return built.os == "" || built.os == s.os && (built.arch == "" || built.arch == s.arch || emulated)
}
