// Package consent asks the user, once, whether something may run, and remembers the answer.
//
// It is part of reasonix-ls and not for outside use.
package consent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// turnWait is how long after a question was raised a chat turn still waits for its answer.
const turnWait = 5 * time.Second

const (
	allowLabel = "Allow"
	denyLabel  = "Deny"
)

// Request is something that needs the user's agreement.
type Request struct {
	// Subject is what the answer is listed and forgotten by, such as "mcp:docs".
	Subject string
	// Root is the workspace folder in which the answer holds, with links resolved. Empty is all.
	Root string
	// Terms is exactly what is agreed to. When it changes, the user is asked again.
	Terms string
	// Title and Message are the question. The title names the server or the plugin.
	Title, Message string
}

// Answered returns the request's answer as it is stored.
func (r Request) Answered(allowed bool) config.Consent {
	c := config.Consent{Subject: r.Subject, Root: r.Root, Allowed: allowed}
	if r.Terms != "" {
		sum := sha256.Sum256([]byte(r.Terms))
		c.Terms = hex.EncodeToString(sum[:])
	}
	return c
}

// Stored returns the remembered answer, if there is one.
func (r Request) Stored(paths config.Paths) (allowed, answered bool) {
	all, _ := paths.Consents() // An unreadable file agrees to nothing, and storing the next answer reports it.
	allowed = slices.Contains(all, r.Answered(true))
	return allowed, allowed || slices.Contains(all, r.Answered(false))
}

// Service asks one question at a time. Its exported fields are set before its first use.
type Service struct {
	Paths config.Paths
	// Show puts a question to the user, and returns nil if there is no answer.
	Show func(context.Context, ui.Question) ui.Answers
	// Go runs work in the background until the server closes, and shows the user its failure.
	Go func(work func(context.Context) error)

	mu     sync.Mutex
	raised map[config.Consent]*question // those that are open, and those whose answer is not stored
	latest *question
}

type question struct {
	since   time.Time
	done    chan struct{}
	allowed bool // guarded by Service.mu
}

// Given reports whether the user has agreed. It asks nothing.
func (s *Service) Given(r Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if allowed, answered := r.Stored(s.Paths); answered {
		return allowed
	}
	q := s.raised[r.Answered(true)]
	return q != nil && q.allowed
}

// Ask reports whether the user agrees, and asks if they have not answered before. The
// question stays open if ctx ends. A dismissed one is not asked again until the next start.
func (s *Service) Ask(ctx context.Context, r Request) bool {
	if q := s.raise(r); q != nil {
		select {
		case <-q.done:
		case <-ctx.Done():
		}
	}
	return s.Given(r)
}

// AtTurn asks as [Service.Ask] does, but waits only briefly, so that a question which
// the user leaves open holds up no chat turn. [Service.Given] then has each answer.
func (s *Service) AtTurn(ctx context.Context, requests ...Request) {
	var open []*question
	for _, r := range requests {
		if q := s.raise(r); q != nil {
			open = append(open, q)
		}
	}
	for _, q := range open {
		select {
		case <-q.done:
		case <-time.After(time.Until(q.since.Add(turnWait))):
		case <-ctx.Done():
		}
	}
}

// raise returns the request's question, or nil if its answer is stored.
func (s *Service) raise(r Request) *question {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, answered := r.Stored(s.Paths); answered {
		return nil
	}
	key := r.Answered(true)
	if q := s.raised[key]; q != nil {
		return q
	}
	if s.raised == nil {
		s.raised = map[config.Consent]*question{}
	}
	q, earlier := &question{since: time.Now(), done: make(chan struct{})}, s.latest
	s.raised[key], s.latest = q, q
	s.Go(func(ctx context.Context) error {
		defer close(q.done)
		if earlier != nil {
			<-earlier.done
		}
		return s.put(ctx, r, q)
	})
	return q
}

// put shows the question and stores its answer. One that can't be stored holds until the next start.
func (s *Service) put(ctx context.Context, r Request, q *question) error {
	shown := ui.Simple(r.Title, r.Message, extension.FormField{Kind: extension.FieldSelect, Options: []string{allowLabel, denyLabel}, Required: true})
	shown.Consent = true
	answer := s.Show(ctx, shown).Text()
	if answer != allowLabel && answer != denyLabel {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	q.allowed = answer == allowLabel
	err := s.Paths.RememberConsent(r.Answered(q.allowed))
	if err == nil {
		delete(s.raised, r.Answered(true))
	}
	return err
}
