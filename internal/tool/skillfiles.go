package tool

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// skillFiles lets a tool that reads files work in a skill's folder too, as if that
// were the workspace folder. Exclusions, guards and permission rules hold there as well.
type skillFiles struct{ Tool }

func (s skillFiles) Plan(ctx context.Context, env Env, arguments []byte) (Plan, error) {
	var args struct {
		Path    string `json:"path"`
		Pattern string `json:"pattern"`
	}
	_ = jsonx.Unmarshal(arguments, &args) // The tool reports what is wrong with them.
	name := s.Spec().Schema.Name
	if name == globSchema.Name {
		args.Path = args.Pattern
	}
	folder := env.skillFolderOf(args.Path)
	if folder == "" {
		return s.Tool.Plan(ctx, env, arguments)
	}
	env.Root = folder
	plan, err := s.Tool.Plan(ctx, env, arguments)
	run := plan.Run
	plan.Run = func(ctx context.Context, applied review.Applied) (string, error) {
		output, err := run(workspace.WithFolder(ctx, folder), applied)
		if err == nil && name != readFileSchema.Name {
			output = strings.TrimSuffix(output, "\n") + "\n[these paths are in " + folder + "; give them in full]"
		}
		return output, err
	}
	return plan, err
}

// skillFolderOf returns the skill's folder that an absolute path leads into, or "" if
// there is none or the path is in the workspace folder.
func (e Env) skillFolderOf(path string) string {
	if _, err := e.Resolve(path); err == nil || !filepath.IsAbs(path) || e.SkillFolders == nil {
		return ""
	}
	path = filepath.Clean(path)
	for _, folder := range e.SkillFolders() {
		if _, err := workspace.RealName(folder, path); err == nil {
			return folder
		}
	}
	return ""
}
