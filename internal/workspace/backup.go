package workspace

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// backupNames match what editors and tools call a copy of a file. The groups,
// joined, are the name of that file.
var backupNames = sync.OnceValue(func() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, pattern := range []string{
		`^(.+?)(?:\.~[^~]*)?~[\w-]*$`, // a~, a.~1~, a~HEAD
		`^(.+)\.[a-z]~$`,              // a.z~, which may also be a backup of a.z
		`^#(.+)#$`, `^\.#(.+)$`,       // Emacs
		`^[._](.+)\.(?:sw[a-p]|un~|kate-swp)$`, // Vim and Kate hide theirs,
		`^(.+)\.(?:sw[a-p]|un~|kate-swp)$`,     // but not always.
		`^(.+)[._-](?:bak|bk|bkp|backup|old|orig|rej|save|saved|tmp|copy|prev)(?:[._-]?\d+)*$`,
		`^(.+)\.(?:new|mine|r\d+|autosave|rpmsave|rpmnew|pacsave|pacnew|dpkg-old)$`, // Subversion, package managers
		`^copy (?:\(\d+\) )?of (.+)$`,
		`^(.+)\.\d[\d._-]*$`,                                                                        // a.1, a.2024-05-01
		`^(.+)[_-]\d{4}[\d._-]*$`,                                                                   // a-20240501
		`^(.+)___jb_(?:tmp|old|bak)___$`,                                                            // JetBrains
		`^(.+?)(?: - copy| copy| \((?:\w+ )?copy(?: \d+)?\)| \(\d+\))(?: \d+| \(\d+\))?(\.[^ ]*)?$`, // file managers
		`^(.+)(?:[._-](?:bak|backup|old|orig)|_(?:backup|base|local|remote)_\d+|_\d{14})(\.[^.]+)$`, // a.old.json, git mergetool, local history
	} {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	return patterns
})

// maxOriginals bounds the work for a name with many endings.
const maxOriginals = 16

// originals lists a lower-case name, and those of the files that it may be a backup of.
func originals(name string) []string {
	names := []string{name}
	for i := 0; i < len(names) && len(names) < maxOriginals; i++ {
		if !mayBeBackup(names[i]) {
			continue
		}
		for _, pattern := range backupNames() {
			if groups := pattern.FindStringSubmatch(names[i]); groups != nil {
				names = append(names, strings.Join(groups[1:], ""))
			}
		}
	}
	return names
}

// mayBeBackup spares most names the patterns, since a search asks about every file.
func mayBeBackup(name string) bool {
	return strings.ContainsAny(name, "~# 0123456789") || slices.ContainsFunc(
		[]string{"sw", "bak", "bk", "backup", "old", "orig", "rej", "save", "tmp", "copy", "prev", "new", "mine"},
		func(word string) bool { return strings.Contains(name, word) })
}
