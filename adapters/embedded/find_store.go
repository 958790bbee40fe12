package embedded

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Pebble's files. A marker is empty, and its name is all that it says.
const (
	manifests       = "MANIFEST-*"
	manifestMarkers = "marker.manifest.*"
	formatMarkers   = "marker.format-version.*"
	commitLogs      = "[0-9]*.log"
	tables          = "[0-9]*.sst"
)

// findStore reports whether the folder holds a whole store, and refuses one that is neither that nor empty.
// Pebble would start a new store there, and delete every file with a name like those of its own.
func findStore(disk vfs.FS, dir string) (found bool, err error) {
	names, err := disk.List(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("cannot read the data folder: %w", err)
	}
	slices.Sort(names)
	missing := missingFiles(names)
	if len(missing) == 0 {
		return true, checkLogs(disk, dir, names)
	}
	kept := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return holdsNothing(disk, dir, name) })
	switch {
	case len(kept) == 0:
		return false, nil
	case lastMatch(names, manifests) == "":
		return false, fmt.Errorf("the data folder %s holds %q, and no store's MANIFEST file: "+
			"choose an empty folder or a new one; "+
			"if this was a store, copy all of it again, or restore a backup", dir, kept[0])
	}
	return false, fmt.Errorf("the store in %s is not whole: "+
		"copy it again with all its files, the empty ones too, or restore a backup; "+
		"failing that, keep a copy, create %s there, empty, and run orderd audit", dir, strings.Join(missing, " and "))
}

// checkLogs refuses a text, such as 20261225.log, that Pebble would take for its newest log and then delete.
// A real log has zeros in its first header.
func checkLogs(disk vfs.FS, dir string, names []string) error {
	for _, name := range names {
		if lastMatch([]string{name}, commitLogs) == "" {
			continue
		}
		file, err := disk.Open(disk.PathJoin(dir, name))
		if err != nil {
			continue // A running orderd has just removed it, or Pebble will say what is wrong.
		}
		var header [19]byte
		_, err = io.ReadFull(file, header[:])
		_ = file.Close()
		if err == nil && !slices.Contains(header[:], 0) {
			return fmt.Errorf("%s in the data folder %s is named like a log of the store, and is not one: move it elsewhere", name, dir)
		}
	}
	return nil
}

// missingFiles returns, for each kind of file that a store lacks, the name of an empty one that can stand in.
func missingFiles(names []string) (missing []string) {
	if lastMatch(names, manifestMarkers) == "" {
		missing = append(missing, "marker.manifest.000001."+lastMatch(names, manifests))
	}
	if lastMatch(names, formatMarkers) == "" {
		missing = append(missing, "marker.format-version.000001."+pebbleFormat.String())
	}
	if lastMatch(names, commitLogs) == "" {
		missing = append(missing, "000001.log (the lost log may have held the latest commits)")
	}
	return missing
}

// holdsNothing picks what an unused folder may have: a volume's own entries, and the remains of a first start that was cut short.
func holdsNothing(disk vfs.FS, dir, name string) bool {
	switch name {
	case "lost+found", "LOCK", "MANIFEST-000001", "marker.manifest.000001.MANIFEST-000001":
		return true
	case "000002.log":
		info, err := disk.Stat(disk.PathJoin(dir, name))
		return err == nil && info.Size() == 0
	}
	return strings.HasPrefix(name, ".")
}

// lastMatch returns the last name that matches the pattern, or "".
func lastMatch(names []string, pattern string) string {
	for _, name := range slices.Backward(names) {
		if matches, _ := path.Match(pattern, name); matches { // The patterns are constants, and well formed.
			return name
		}
	}
	return ""
}
