package main

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

const (
	lowestRate = 3_000           // chunks a second
	relayLimit = 3 * time.Second // Reasonix goes on retrying a stream that it has dropped
)

var errLoss = errors.New("chunks were lost")

// timeRelay offers chunks ever faster, and notes the best rate that reached the
// client whole. It ends when the host falls behind, or at Reasonix's second
// loss at one rate. Any loss of ours fails the benchmark.
func timeRelay(c contender) error {
	in, err := install(c.host, c.dir, c.mock.URL, relayModel, relayName)
	if err != nil {
		return err
	}
	var best float64
	for offered := lowestRate; ; offered += offered / 2 {
		rate, err := relay(in, offered)
		if errors.Is(err, errLoss) && c.host == (theirs{}) {
			rate, err = relay(in, offered)
			if errors.Is(err, errLoss) && best > 0 {
				break
			}
		}
		if err != nil {
			return err
		}
		best = max(best, rate)
		if rate < float64(offered)*2/3 {
			break
		}
	}
	c.add(relayed, best/1000)
	return nil
}

// relay streams for half a second to a new process, and times from the prompt to the last text.
func relay(in *installation, offered int) (rate float64, err error) {
	count := offered / 2
	var want []byte
	for i := range count {
		want = fmt.Appendf(want, "%03d ", i%1000)
	}
	err = in.run(func(p *process) error {
		if err := in.open(p); err != nil {
			return err
		}
		limit := time.AfterFunc(relayLimit, p.kill)
		defer limit.Stop()
		a, err := p.ask(fmt.Sprintf("send %d chunks at %d a second", count, offered))
		if !bytes.Equal(a.text, want) {
			return errors.Join(fmt.Errorf("%w at %d a second: %d of %d bytes came", errLoss, offered, len(a.text), len(want)), err)
		}
		rate = float64(count) / a.last.Seconds()
		return err
	})
	return rate, err
}
