//go:build !linux

package main

import "fmt"

func checkSynced(string) error {
	return fmt.Errorf("%w: only Linux tells whether a file is synced", errSkipped)
}
