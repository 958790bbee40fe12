package apikey

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/yamlfile"
)

// A keys file is a YAML list of records.
type record struct {
	Tenant   domain.Tenant `yaml:"tenant"`
	SHA256   string        `yaml:"sha256"`
	ReadOnly bool          `yaml:"read_only"`
	Created  string        `yaml:"created"` // for people
}

var recordFields = []string{"tenant", "sha256", "read_only", "created"}

func parse(text []byte) (grants, error) {
	root, err := yamlfile.Parse(text)
	if err != nil || root == nil {
		return nil, err
	}
	if root.Kind != yaml.SequenceNode {
		return nil, errors.New("it must be a list of entries, as orderd key new writes it")
	}
	found := make(grants, len(root.Content))
	for _, node := range root.Content {
		hash, grant, err := parseRecord(node)
		if _, repeated := found[hash]; err == nil && repeated {
			err = errors.New("this key is listed twice: remove one entry")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", node.Line, err)
		}
		found[hash] = grant
	}
	return found, nil
}

// parseRecord quotes no value, in case someone pasted a key into the file.
func parseRecord(node *yaml.Node) (hash [sha256.Size]byte, grant Grant, err error) {
	var r record
	if node.Kind != yaml.MappingNode || node.Decode(&r) != nil {
		return hash, grant, errors.New("an entry has one tenant, one sha256, and a read_only of true or false")
	}
	// A misspelt read_only would otherwise let the key write.
	for i := 0; i < len(node.Content); i += 2 {
		if !slices.Contains(recordFields, node.Content[i].Value) {
			return hash, grant, fmt.Errorf("an entry's fields are %v, and the one on line %d is none of them", recordFields, node.Content[i].Line)
		}
	}
	raw, err := hex.DecodeString(r.SHA256)
	if err != nil || len(raw) != sha256.Size {
		return hash, grant, errors.New("sha256 must be the key's hash in 64 hex digits, not the key")
	}
	if r.Tenant.Check() != nil {
		return hash, grant, errors.New("tenant must be a name of ASCII letters, digits, dots, dashes or underscores")
	}
	return [sha256.Size]byte(raw), Grant{Tenant: r.Tenant, ReadOnly: r.ReadOnly}, nil
}

// Add makes a key, appends its hash to the file, and returns it. Appending keeps
// the file's comments and owner, and loses nothing if two keys are added at once.
func Add(path string, grant Grant) (string, error) {
	if err := grant.Tenant.Check(); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", fmt.Errorf("cannot open the keys file: %w", err)
	}
	defer file.Close()
	before, err := io.ReadAll(file)
	if err != nil {
		return "", fmt.Errorf("cannot read the keys file: %w", err)
	}
	if _, err := parse(before); err != nil {
		return "", fmt.Errorf("keys file %s: %w", path, err)
	}

	key := "orderd_" + rand.Text()
	hash := sha256.Sum256([]byte(key))
	entry := fmt.Sprintf("- tenant: %q\n  sha256: \"%x\"\n  read_only: %t\n  created: %s\n", grant.Tenant, hash, grant.ReadOnly, time.Now().UTC().Format(time.RFC3339))
	if len(before) > 0 && before[len(before)-1] != '\n' {
		entry = "\n" + entry
	}
	if after, err := parse(append(before, entry...)); err != nil || after[hash] != grant {
		return "", fmt.Errorf("keys file %s cannot be added to: save it as UTF-8, with each entry's dash at the start of a line", path)
	}
	if _, err := file.WriteString(entry); err != nil {
		return "", fmt.Errorf("cannot write the keys file: %w", err)
	}
	return key, file.Sync()
}
