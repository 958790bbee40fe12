package apikey

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/yamlfile"
)

// A keys file is a YAML list of entries.
type entry struct {
	Tenant   domain.Tenant `yaml:"tenant"`
	Admin    bool          `yaml:"admin"`
	Name     string        `yaml:"name"`
	SHA256   string        `yaml:"sha256"`
	ReadOnly bool          `yaml:"read_only"`
	Created  string        `yaml:"created"` // for people

	PublicSHA256 string `yaml:"public_sha256"` // in place of SHA256, as in a [Record]
}

var entryFields = []string{"tenant", "admin", "name", "sha256", "public_sha256", "read_only", "created"}

func readFile(path string) (keys keySet, text []byte, err error) {
	text, err = os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("keys file %s does not exist: make it with orderd key new", path)
	case err != nil:
		return nil, nil, fmt.Errorf("cannot read the keys file: %w", err)
	}
	if keys, err = parse(text); err != nil {
		return nil, nil, fmt.Errorf("keys file %s: %w", path, err)
	}
	return keys, text, nil
}

func parse(text []byte) (keySet, error) {
	root, err := yamlfile.Parse(text)
	if err != nil || root == nil {
		return nil, err
	}
	if root.Kind != yaml.SequenceNode {
		return nil, errors.New("it must be a list of entries, as orderd key new writes it")
	}
	found := make(keySet, len(root.Content))
	for _, node := range root.Content {
		key, err := parseEntry(node)
		if err == nil && found[key.Hash] != nil {
			err = errors.New("this key is listed twice: remove one entry")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", node.Line, err)
		}
		found[key.Hash] = &key
	}
	return found, nil
}

// parseEntry quotes no value, in case someone pasted a key into the file.
func parseEntry(node *yaml.Node) (Key, error) {
	var e entry
	if node.Kind != yaml.MappingNode || node.Decode(&e) != nil {
		return Key{}, errors.New("an entry has one tenant, one sha256, and a read_only of true or false")
	}
	// A misspelt read_only would otherwise let the key write.
	for i := 0; i < len(node.Content); i += 2 {
		field := node.Content[i]
		if !slices.Contains(entryFields, field.Value) {
			return Key{}, fmt.Errorf("an entry's fields are %v, and the one on line %d is none of them", entryFields, field.Line)
		}
	}
	raw, err := hex.DecodeString(cmp.Or(e.SHA256, e.PublicSHA256))
	if err != nil || len(raw) != sha256.Size {
		return Key{}, errors.New("sha256 must be the key's hash in 64 hex digits, not the key")
	}
	grant := Grant{Tenant: e.Tenant, Admin: e.Admin, ReadOnly: e.ReadOnly, Public: e.PublicSHA256 != "", Name: e.Name}
	switch {
	case grant.Public && (e.Admin || e.ReadOnly || e.SHA256 != ""):
		return Key{}, errors.New("an entry with a public_sha256 has no admin, read_only or sha256: remove that field")
	case e.Admin && e.Tenant != "":
		return Key{}, errors.New("an admin key has no tenant: remove one of the two fields")
	case !e.Admin && e.Tenant.Check() != nil:
		return Key{}, errors.New("tenant must be a name of ASCII letters, digits, dots, dashes or underscores")
	case grant.check() != nil:
		return Key{}, errors.New("name must be at most 128 bytes, without control characters or white space around it")
	}
	created, _ := time.Parse(time.RFC3339, e.Created) // People may write what they like there.
	return newKey(grant, Hash(raw), created), nil
}

// text leaves out the fields that are not needed, since people read and edit the file.
func (k *Key) text() string {
	text := fmt.Sprintf("- tenant: %q\n", k.Tenant)
	if k.Admin {
		text = "- admin: true\n"
	}
	if k.Name != "" {
		text += fmt.Sprintf("  name: %q\n", k.Name)
	}
	created := k.Created.Format(time.RFC3339)
	if k.Public {
		return text + fmt.Sprintf("  public_sha256: \"%x\"\n  created: %s\n", k.Hash, created)
	}
	return text + fmt.Sprintf("  sha256: \"%x\"\n  read_only: %t\n  created: %s\n", k.Hash, k.ReadOnly, created)
}

// Add makes a key, appends its hash to the file, and returns it. Appending keeps
// the file's comments and owner, and loses nothing if two keys are added at once.
func Add(path string, grant Grant) (string, error) {
	if err := grant.check(); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", fmt.Errorf("cannot open the keys file: %w", err)
	}
	defer file.Close()
	_, before, err := readFile(path)
	if err != nil {
		return "", err
	}

	key, secret := generate(grant)
	entry := key.text()
	if len(before) > 0 && before[len(before)-1] != '\n' {
		entry = "\n" + entry
	}
	after, err := parse(append(before, entry...))
	if err != nil || after[key.Hash] == nil || after[key.Hash].Grant != grant {
		return "", fmt.Errorf("keys file %s cannot be added to: "+
			"save it as UTF-8, with each entry's dash at the start of a line", path)
	}
	if _, err := file.WriteString(entry); err != nil {
		return "", fmt.Errorf("cannot write the keys file: %w", err)
	}
	return secret, file.Sync()
}

// ListFile returns the keys in a file, sorted.
func ListFile(path string) (keys []Key, err error) {
	found, _, err := readFile(path)
	for _, key := range found {
		keys = append(keys, *key)
	}
	Sort(keys)
	return keys, err
}

// Remove takes the lines of the key that has the ID out of the file. It keeps the comments and the owner.
func Remove(path, id string) error {
	keys, before, err := readFile(path)
	if err != nil {
		return err
	}
	count := len(keys)
	maps.DeleteFunc(keys, func(_ Hash, key *Key) bool { return key.ID == id })
	if len(keys) == count {
		return fmt.Errorf("keys file %s has no key with this ID: see orderd key list", path)
	}
	after := withoutEntry(before, id)
	left, err := parse(after)
	if err != nil || !maps.EqualFunc(left, keys, func(a, b *Key) bool { return a.Grant == b.Grant }) {
		return fmt.Errorf("keys file %s is not laid out as orderd key new writes it: "+
			"remove the entry whose sha256 begins with the ID", path)
	}
	if err := shorten(path, after, len(before)); err != nil {
		return fmt.Errorf("cannot write the keys file: %w", err)
	}
	return nil
}

// shorten never empties the file, so a crash loses no key: it writes over the old text, and then cuts off blank lines.
// A new file in its place would have another owner, and would not reach a container that has mounted the old one.
func shorten(path string, text []byte, oldSize int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_SYNC, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	blankLines := bytes.Repeat([]byte("\n"), oldSize-len(text))
	if _, err := file.Write(slices.Concat(text, blankLines)); err != nil {
		return err
	}
	return file.Truncate(int64(len(text)))
}

func withoutEntry(text []byte, id string) []byte {
	root, err := yamlfile.Parse(text)
	if err != nil || root == nil {
		return text
	}
	for _, node := range root.Content {
		if key, err := parseEntry(node); err == nil && key.ID == id {
			lines := slices.Collect(bytes.Lines(text))
			last := min(node.Content[len(node.Content)-1].Line, len(lines))
			first := min(node.Line-1, last)
			return bytes.Join(slices.Delete(lines, first, last), nil)
		}
	}
	return text
}
