package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// checkSynced fails if the kernel holds pages of the file that are not on the disk yet.
func checkSynced(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var disk unix.Statfs_t
	if unix.Statfs(path, &disk) == nil && disk.Type == unix.TMPFS_MAGIC {
		return errors.New("the temporary folder is in memory, where a sync costs nothing; set TMPDIR to a folder on a disk")
	}
	var pages unix.Cachestat_t
	if err := unix.Cachestat(uint(file.Fd()), &unix.CachestatRange{}, &pages, 0); err != nil {
		return fmt.Errorf("%w: checking for a sync takes cachestat, of Linux 6.5: %w", errSkipped, err)
	}
	if pages.Dirty+pages.Writeback > 0 {
		return errors.New("it was answered before it was synced to disk")
	}
	return nil
}
