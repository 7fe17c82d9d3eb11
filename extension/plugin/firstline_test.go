package plugin

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAScriptThatCannotStartIsAWarning(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows reads no #! line")
	}
	for script, want := range map[string]string{
		"#!/bin/sh\r\n": "LF", "#!/usr/bin/env sh\r\n": "LF", "\uFEFF#!/bin/sh\n": "byte order mark", "#! /no/python -u": `"/no/python" is missing`,
		"#!/bin/sh": "", "#!/bin/sh\necho\r\n": "", "#!/usr/bin/env -S sh\r\n": "", "#!\n": "", "": "",
	} {
		dir := folder(t)
		if err := os.WriteFile(filepath.Join(dir, "script"), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		got := strings.Join(load(t, dir, `{"name": "p", "runtime": {"entry": "script"}}`).Warnings, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
