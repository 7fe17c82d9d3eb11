package tool

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// maxName is the longest name that providers take. One longer has them refuse the whole request.
const maxName = 64

// Sidecar returns a tool that the plugin named owner has declared.
func Sidecar(owner string, declared extension.ToolSpec) Tool {
	spec := Spec{Schema: extension.ToolSchema{Name: sidecarName(owner, declared.Name), Description: declared.Description, Parameters: declared.InputSchema}, Effect: Anything}
	if declared.ReadOnly {
		spec.Effect = Reads
	}
	return sidecar{spec, owner, declared.Name}
}

// sidecar is a tool that another program carries out, on the arguments as they are.
type sidecar struct {
	spec        Spec
	owner, name string
}

func (s sidecar) Spec() Spec { return s.spec }

func (s sidecar) Plan(_ context.Context, env Env, arguments []byte) (Plan, error) {
	return Plan{Detail: string(arguments), Run: func(ctx context.Context, _ review.Applied) (string, error) {
		sources.NoteUnknown(ctx)
		result, err := env.Gen.CallTool(ctx, s.owner, s.name, arguments)
		if err == nil && result.IsError {
			return "", errors.New(result.Content)
		}
		return result.Content, err
	}}, nil
}

func sidecarName(owner, tool string) string {
	name := "ext__" + strings.ReplaceAll(owner, ".", "_") + "__" + tool
	if len(name) <= maxName {
		return name
	}
	suffix := fmt.Sprintf("_%08x__%s", crc32.ChecksumIEEE([]byte(owner)), tool)
	return name[:maxName-len(suffix)] + suffix
}
