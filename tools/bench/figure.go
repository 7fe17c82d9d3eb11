package main

import (
	"fmt"
	"slices"
	"time"
)

const (
	warmUp  = 200 // rounds that are not counted
	samples = 2000
)

// figure is one line of the report.
type figure struct {
	label, value, target, detail string
	missed                       bool
}

func (f figure) String() string {
	verdict := "ok"
	if f.missed {
		verdict = "MISSED"
	}
	return fmt.Sprintf("%-24s %7s   target %-13s %-6s %s", f.label, f.value, f.target, verdict, f.detail)
}

// ratio compares two medians of one run.
func ratio(label string, measured, base time.Duration, limit float64) figure {
	r := float64(measured) / float64(base)
	return figure{
		label: label, value: fmt.Sprintf("%.2fx", r), target: fmt.Sprintf("at most %gx", limit), missed: r > limit,
		detail: fmt.Sprintf("%d µs against %d µs", measured.Microseconds(), base.Microseconds()),
	}
}

// sampler times one run of something.
type sampler func() (time.Duration, error)

// medians alternates between the samplers, over and over, so that a change in the
// machine's load reaches them all alike.
func medians(samplers ...sampler) ([]time.Duration, error) {
	times := make([][]time.Duration, len(samplers))
	for range warmUp + samples {
		for i, sample := range samplers {
			took, err := sample()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	middles := make([]time.Duration, len(samplers))
	for i := range times {
		middles[i] = slices.Sorted(slices.Values(times[i][warmUp:]))[samples/2]
	}
	return middles, nil
}
