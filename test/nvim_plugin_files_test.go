package test

import "testing"

// Each file is edited, saved and compared byte for byte.
func TestNvimPluginEditsOddFiles(t *testing.T) {
	for name, c := range map[string]struct{ flags, text, lines, answer, want string }{
		"lone CR":          {"", "a\rb\nold\nend\n", "2", "new", "a\rb\nnew\nend\n"},
		"CRLF":             {"", "é😀 old\r\nend\r\n", "1", "é😀 new\nmore", "é😀 new\r\nmore\r\nend\r\n"},
		"no final newline": {"", "one\nold", "2", "old\nmore", "one\nold\nmore"},
		"last line cut":    {"", "one\ntwo\nend", "2,3", "two", "one\ntwo"},
		"mixed endings":    {"", "one\r\nold\nend\r\n", "2", "new\nmore", "one\r\nnew\nmore\nend\r\n"},
		"not UTF-8":        {"++bin", "\xff\xfe\nold\n", "2", "new", "\xff\xfe\nnew\n"},
		"empty":            {"", "", "1", "new", "new\n"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write("a.txt", c.text)
			u := w.inNvim("vim.o.fixendofline = false")
			u.command("edit " + c.flags + " a.txt")
			u.connected()
			w.says("```\n" + c.answer + "\n```")
			u.command(c.lines + "Reasonix edit change it")
			u.sees("ga accept")
			u.command("Reasonix accept")
			u.seesNo("ga accept")
			u.command("write!")
			u.is("vim.bo.modified", "false")
			equal(t, w.read("a.txt"), c.want)
		})
	}
}

func TestNvimPluginEnabledWithARootOfItsOwn(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("vim.lsp.config('reasonix', { root_dir = vim.fn.getcwd() }) vim.lsp.enable('reasonix')", "a.py").connected()
	u.is("#vim.lsp.get_clients({ _uninitialized = true })", "1")
	u.command("edit b.py")
	u.is("vim.fn.bufname() .. #vim.lsp.get_clients({ bufnr = 0 })", "b.py1")
	u.is("#vim.lsp.get_clients({ _uninitialized = true })", "1")
}
