package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

const probeLimit = 10 * time.Second

// probe asks a server for its models, which costs nothing, and says what it
// found. Not every server has that list, or answers only to the names on it.
func probe(ctx context.Context, spec providers.Spec, key providers.Key) (found string, err error) {
	provider, err := backends().Open(spec, func(context.Context) (providers.Key, error) { return key, nil })
	if err != nil {
		return "", err
	}
	lister, ok := provider.(providers.Lister)
	if !ok {
		return "not contacted", nil
	}
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	listed, err := lister.Models(ctx)
	refusal, refused := errors.AsType[*providers.Error](err)
	switch {
	case errors.Is(err, providers.ErrNoList):
		return "not contacted; " + err.Error(), nil
	case refused && refusal.Cause != providers.CauseKeyRefused && refusal.Cause != providers.CauseNoKey && refusal.Status < http.StatusInternalServerError:
		return fmt.Sprintf("answers, but lists no model (HTTP %d)", refusal.Status), nil
	case err != nil:
		return "", err
	}
	unlisted := slices.DeleteFunc(slices.Clone(spec.Models), func(model string) bool {
		_, found := providers.Find(listed, model)
		return found
	})
	if len(unlisted) > 0 {
		return "answers, but does not list " + strings.Join(unlisted, ", "), nil
	}
	return "answers, and lists every model", nil
}
