// Package await waits for conditions in tests. It is not for outside use.
package await

import "time"

// Limit is how long any one wait lasts. It only ends a test that would
// otherwise hang, so it is far above what a busy machine needs.
const Limit = time.Minute

// True polls cond until it holds, and reports whether it did within [Limit].
func True(cond func() bool) bool {
	deadline := time.Now().Add(Limit)
	for pause := 200 * time.Microsecond; !cond(); pause = min(2*pause, 20*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
