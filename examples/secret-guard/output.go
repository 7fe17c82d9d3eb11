package main

import "strings"

// commandTools give what a command printed. It may have cut a file anywhere, as sed and head do.
var commandTools = []string{"bash", "job_output"}

// maskOutput is [mask] for what a command printed. It also masks two or more rows
// of a key that have lost both markers, unless a marker shows them to be public.
func maskOutput(text string) string {
	lines := strings.SplitAfter(mask(text), "\n")
	var previous span
	previousRow := ""
	public := false
	for i, line := range lines {
		if strings.Contains(line, "-----") {
			public = strings.Contains(line, "-----BEGIN ") && !strings.Contains(line, "PRIVATE")
		}
		row := keyRowIn(line)
		text := line[row.start:row.end]
		if text != "" && previousRow != "" && text != previousRow && !public { // A long name comes twice, but no key's row does.
			lines[i] = line[:row.start] + redacted + line[row.end:]
			if above := lines[i-1]; keyRowIn(above) == previous {
				lines[i-1] = above[:previous.start] + redacted + above[previous.end:]
			}
		}
		previous, previousRow = row, text
	}
	return strings.Join(lines, "")
}

// keyRowIn finds a run of base64 that is as wide as a row of PEM or OpenSSH, and is no path or name.
func keyRowIn(line string) span {
	const pemWidth, openSSHWidth = 64, 70
	for at := 0; at < len(line); at++ {
		end := skip(line, at, isBase64)
		if row := line[at:end]; (len(row) == pemWidth || len(row) == openSSHWidth) && has(row, isLower) && hasDigit(row) && capitals(row)*6 >= len(row) {
			return span{at, end}
		}
		at = end
	}
	return span{}
}

func capitals(s string) (count int) {
	for i := range len(s) {
		if isUpper(s[i]) {
			count++
		}
	}
	return count
}
