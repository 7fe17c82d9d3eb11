package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

// attributes has the kernel kill the child with this process only if no watchdog
// runs, since the watchdog finds some descendants through their live parent.
func attributes(watched bool) *syscall.SysProcAttr {
	if watched {
		return &syscall.SysProcAttr{Setsid: true}
	}
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// ownProgram names this program, even if its file has been replaced or deleted.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// stat is the part of /proc/PID/stat that places a process in a tree.
type stat struct {
	ended           bool
	parent, session int
	born            uint64
	loading         bool // it is in the middle of an exec
	environmentSize int
}

func readStat(pid int) (s stat) {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The command's name, in brackets, may hold anything.
	fields := bytes.Fields(data[bytes.LastIndexByte(data, ')')+1:])
	if len(fields) < 49 {
		return s
	}
	s.ended = fields[0][0] == 'Z'
	s.parent, _ = strconv.Atoi(string(fields[1]))
	s.session, _ = strconv.Atoi(string(fields[3]))
	s.born, _ = strconv.ParseUint(string(fields[19]), 10, 64)
	s.loading = string(fields[20]) != "0" && string(fields[23]) == "0" // It has memory, but no code yet.
	start, _ := strconv.ParseUint(string(fields[47]), 10, 64)
	end, _ := strconv.ParseUint(string(fields[48]), 10, 64)
	s.environmentSize = int(end - start)
	return s
}

func birth(pid int) uint64 { return readStat(pid).born }
func zombie(pid int) bool  { return readStat(pid).ended }

// members lists the live processes that are in the group's session or carry
// its mark, and their descendants.
func (g *group) members() []int {
	entries, _ := os.ReadDir("/proc")
	var found []int
	children := map[int][]int{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		switch s := readStat(pid); {
		case s.ended || s.born < g.born:
		case g.pid != 0 && s.session == g.pid || g.marked(pid):
			found = append(found, pid)
		default:
			children[s.parent] = append(children[s.parent], pid)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// marked looks again at a process whose exec has cut the reading of its environment short.
func (g *group) marked(pid int) bool {
	const tries = 100
	for range tries {
		environment, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if bytes.Contains(environment, []byte(g.mark)) {
			return true
		}
		if s := readStat(pid); err != nil || !s.loading && len(environment) >= s.environmentSize {
			return false
		}
		time.Sleep(time.Millisecond)
	}
	return false
}
