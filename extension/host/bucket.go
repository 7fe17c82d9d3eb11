package host

import "time"

// bucket is a token bucket that starts full. Its owner does any locking.
type bucket struct {
	burst, perSecond float64
	spent            float64
	at               time.Time
}

func (b *bucket) take() bool {
	now := time.Now()
	b.spent = max(0, b.spent-now.Sub(b.at).Seconds()*b.perSecond)
	b.at = now
	if b.spent+1 > b.burst {
		return false
	}
	b.spent++
	return true
}
