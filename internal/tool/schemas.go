package tool

import "github.com/reasonix-ls/reasonix-ls/extension"

// The tools as a model is offered them. Names and argument keys are Reasonix's,
// because guards match on them.
var (
	readFileSchema = extension.ToolSchema{
		Name:        "read_file",
		Description: "Read a text file, unsaved changes included. Each line comes as NUMBER→text; the prefix is not part of the file.",
		Parameters:  []byte(`{"type":"object","properties":{"path":{"type":"string"},"offset":{"type":"integer","description":"First line, from 0"},"limit":{"type":"integer","description":"Lines to read, 2000 by default"}},"required":["path"]}`),
	}
	grepSchema = extension.ToolSchema{
		Name:        "grep",
		Description: "Find lines that match an RE2 pattern, as file:line:text, and lines of context as file-line-text. Skips what .gitignore names.",
		Parameters:  []byte(`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string","description":"File or folder; the workspace by default"},"glob":{"type":"string","description":"Only such files, as in *.go or src/**/*.{ts,tsx}; a leading ! leaves them out"},"ignore_case":{"type":"boolean"},"context":{"type":"integer","description":"Lines to show on each side"},"timeout_seconds":{"type":"integer"}},"required":["pattern"]}`),
	}
	globSchema = extension.ToolSchema{
		Name:        "glob",
		Description: "Find files by a pattern such as src/**/*.go. One with no slash matches names at any depth. Skips what .gitignore names.",
		Parameters:  []byte(`{"type":"object","properties":{"pattern":{"type":"string"},"timeout_seconds":{"type":"integer"}},"required":["pattern"]}`),
	}
	listSchema = extension.ToolSchema{
		Name:        "ls",
		Description: "List a folder, the workspace by default. Folders end in /. Skips what .gitignore names.",
		Parameters:  []byte(`{"type":"object","properties":{"path":{"type":"string"},"recursive":{"type":"boolean"}}}`),
	}
	bashSchema = extension.ToolSchema{
		Name:        "bash",
		Description: "Run a shell command in the workspace folder, with no input. It sees only saved files. What it starts ends with it, so use run_in_background and not & for a server or a watcher. " + SystemShell().Description(),
		Parameters:  []byte(`{"type":"object","properties":{"command":{"type":"string"},"timeout_ms":{"type":"integer","description":"120000 by default, 600000 at most"},"run_in_background":{"type":"boolean","description":"Return at once, with a job_id"}},"required":["command"]}`),
	}
	jobOutputSchema = extension.ToolSchema{
		Name:        "job_output",
		Description: "Tell whether a background command is running, and read its new output.",
		Parameters:  []byte(`{"type":"object","properties":{"job_id":{"type":"string"},"filter":{"type":"string","description":"RE2; other lines are dropped"},"wait":{"type":"boolean","description":"Wait for its end"},"timeout_ms":{"type":"integer","description":"Of the wait, 30000 by default"}},"required":["job_id"]}`),
	}
	jobKillSchema = extension.ToolSchema{
		Name:        "job_kill",
		Description: "End a background command.",
		Parameters:  []byte(`{"type":"object","properties":{"job_id":{"type":"string"}},"required":["job_id"]}`),
	}
	todoWriteSchema = extension.ToolSchema{
		Name:        "todo_write",
		Description: "Show the user your plan for a task of several steps. Send the whole list each time, and keep one item in_progress.",
		Parameters:  []byte(`{"type":"object","properties":{"todos":{"type":"array","items":{"type":"object","properties":{"content":{"type":"string"},"status":{"type":"string","enum":["pending","in_progress","completed"]}},"required":["content","status"]}}},"required":["todos"]}`),
	}
	editFileSchema = extension.ToolSchema{
		Name:        "edit_file",
		Description: "Replace old_string, which must occur exactly once unless replace_all is set, with new_string. Read the file first. The user may reject the change.",
		Parameters:  []byte(`{"type":"object","properties":{"path":{"type":"string"},"old_string":{"type":"string"},"new_string":{"type":"string"},"replace_all":{"type":"boolean"}},"required":["path","old_string","new_string"]}`),
	}
	writeFileSchema = extension.ToolSchema{
		Name:        "write_file",
		Description: "Create a file or replace all of its text. Read an existing file first. The user may reject the change.",
		Parameters:  []byte(`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`),
	}
)
