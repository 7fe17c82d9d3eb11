package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const (
	earlyTurn   = 10
	lateTurn    = 1000
	turnSamples = 101
	chatAnswer  = "It returns the sum of its two arguments, and has no other effect."
)

// chat is a conversation with a server of its own.
type chat struct {
	*session
	id    string
	turns int
}

// longConversation compares late turns of one conversation with tenth turns of others.
func longConversation() ([]figure, error) {
	return withChat(func(long *chat) ([]figure, error) {
		memory, err := long.grow()
		if err != nil {
			return nil, err
		}
		return withChat(func(short *chat) ([]figure, error) {
			pace, err := compareTurns(short, long)
			return append(pace, memory...), err
		})
	})
}

// chatModel always answers with chatAnswer.
func chatModel() *model {
	stream := fmt.Appendf(nil, "data: {\"choices\":[{\"delta\":{\"content\":%q},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", chatAnswer)
	return newModel(func([]byte) []byte { return stream })
}

func withChat(work func(*chat) ([]figure, error)) ([]figure, error) {
	m := chatModel()
	defer m.Close()
	return withSession(m, nil, func(s *session) ([]figure, error) { return work(&chat{session: s}) })
}

// reach adds turns until there are n, and times the last.
func (c *chat) reach(n int) (took time.Duration, err error) {
	for ; c.turns < n && err == nil; c.turns++ {
		arg := obj{"prompt": fmt.Sprintf("What does function %d do?", c.turns), "wait": true}
		if c.turns > 0 {
			arg["conversationId"] = c.id
		}
		var reply struct{ ConversationID string }
		took, err = c.call("workspace/executeCommand", obj{"command": "reasonix-ls.ask", "arguments": []obj{arg}}, &reply)
		c.id = reply.ConversationID
	}
	return took, err
}

// sample times turn n, and then what it takes just to encode its messages and send its request.
func (c *chat) sample(n int) (turn, sending time.Duration, err error) {
	if turn, err = c.reach(n); err != nil {
		return 0, 0, err
	}
	_, body := c.model.seen()
	if got := bytes.Count(body, []byte(chatAnswer)); got != n-1 {
		return 0, 0, fmt.Errorf("turn %d sent %d earlier answers", n, got)
	}
	var request struct {
		Messages []extension.Message `json:"messages"`
	}
	decodeErr := jsonx.Unmarshal(body, &request)
	start := time.Now()
	_, encodeErr := jsonx.Marshal(request)
	encoding := time.Since(start)
	sending, err = c.model.repeat()
	return turn, encoding + sending, errors.Join(decodeErr, encodeErr, err)
}

// compareTurns alternates its samples, so that other load reaches both sides.
func compareTurns(short, long *chat) ([]figure, error) {
	var times [4][]time.Duration
	for i := range turnSamples {
		short.turns = 0
		early, sendEarly, earlyErr := short.sample(earlyTurn)
		late, sendLate, lateErr := long.sample(lateTurn + 1 + i)
		if err := errors.Join(earlyErr, lateErr); err != nil {
			return nil, err
		}
		for j, took := range []time.Duration{early, sendEarly, late, sendLate} {
			times[j] = append(times[j], took)
		}
	}
	median := func(j int) time.Duration { return slices.Sorted(slices.Values(times[j]))[turnSamples/2] }
	early, moreToSend, late := median(0), median(3)-median(1), median(2)
	f := ratio("time of turn 1,000", late, early+moreToSend, 2)
	f.detail += fmt.Sprintf(": %d µs at turn 10, and %d µs more to send", early.Microseconds(), moreToSend.Microseconds())
	return []figure{f}, nil
}

// grow takes the conversation to lateTurn and watches the server's memory, which only Linux reports.
func (c *chat) grow() ([]figure, error) {
	var sizes []float64
	for _, n := range []int{earlyTurn, 100, lateTurn} {
		if _, err := c.reach(n); err != nil {
			return nil, err
		}
		if size, err := resident(c.cmd.Process.Pid); err == nil {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) < 3 {
		return nil, nil
	}
	const limit = 1.5
	_, body := c.model.seen()
	growth := sizes[2] / sizes[0]
	return []figure{{
		label: "memory at turn 1,000", value: fmt.Sprintf("%.2fx", growth), target: fmt.Sprintf("at most %gx", limit), missed: growth > limit,
		detail: fmt.Sprintf("%.1f MiB at turns 10, 100 and 1,000; the request is %d KB", sizes, len(body)>>10),
	}}, nil
}
