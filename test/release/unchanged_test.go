package release_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// asReleased is the SHA-256 of each format's fixtures, which prove something only while they are a release's own.
var asReleased = map[string]string{
	"test/formats/testdata/1/contents.txt": "1d6368dc689474fbebcd2cc44362012be1f1661111ae939f849a5314607727ce",
	"test/formats/testdata/1/dump.jsonl":   "ff42dc6e0554f118c388ced2fbcc29c72c81a70e18ed901d8994ec86ee5c6781",
	"test/formats/testdata/1/embedded.zip": "f6ff226dfd18a12b97de81b7fba99c560ad1c26e3e81e9d9d49ee39312c43696",
	"test/formats/testdata/1/etcd.txt":     "d564665ece5331ba8a2b6b26637f0bf64b92fffa91d69b5d3323ae17a2c71663",
	"test/formats/testdata/1/keys.yaml":    "da90eb27decfe5ad2b6f1b72a673a0ef661a771321ccb91297f531b9b8f41166",
	"test/formats/testdata/1/mirror.sql":   "f6fb404d0b5123423ccbd0808599ab4c37e84117f86fdd186cbebe23f2e89be8",
	"test/formats/testdata/1/mysql.sql":    "2f6b051a50a3fb419ee4913d2da4697924af7272b3492fbf2897a387cc46e621",
	"test/formats/testdata/1/redis.txt":    "4ce5ffe1f662f8249ffc54dc9cb23c9621937ce573b89bcd2d58a4b699aa0469",

	"test/formats/testdata/2/dump.jsonl":   "7a5598c1a30475e677ec0a441b15d753efd23fd337d4414e72b0d5ac00f26536",
	"test/formats/testdata/2/embedded.zip": "0ac7800c9e3ee2a647a74d7cae4170a8ad70ac737acfa1b6c21f3d86875a9a64",
	"test/formats/testdata/2/etcd.txt":     "fff6d1a87dca070fe7b4abf98d6ab6ca210aeab6d7dc5c3c167e8ab6169a8a74",
	"test/formats/testdata/2/keys.yaml":    "62624768f638e98f68532fe8e9069d12107aec1d6d0659a558cbb6a6f7194506",
	"test/formats/testdata/2/mirror.sql":   "130b9bae6b92a29a0803a806c8f780af99e374c49047c6f0f3381ceade227263",
	"test/formats/testdata/2/mysql.sql":    "778104e26f1291753d7eb2bca04365e39bee6b7ff7e763de465e8ed6bf69e9f0",
	"test/formats/testdata/2/redis.txt":    "e3ea55a37b215e74c4a851ee55ebcce658fe10d44140976eeea448e6fec02343",

	"test/formats/testdata/3/bookkeeping.txt": "a7be32c330eba752a5e00bf82f421333c1143b1f7b5f00ba9ba7223f69eb6cd4",
	"test/formats/testdata/3/contents.txt":    "eb60dffe9dc15bd067e145300b123cec6a91deed09ca9f45a5d22724be38eef0",
	"test/formats/testdata/3/drawn.txt":       "fed4668d9faf2accc5334463a12ecc4c4f8b3a9fa3f476c42f8c74f487084adb",
	"test/formats/testdata/3/dump.jsonl":      "ae813422d87d71abaf651902ad07e1ccef9dbb95da26eec7d5bac8d45b4d658f",
	"test/formats/testdata/3/embedded.zip":    "fa64b3029b86d0373fc8d5b92b21332d491e5f5fd7472c20f933bc47ef46b882",
	"test/formats/testdata/3/etcd.txt":        "f3405cd128108da4e588ed838961d3ceccb17b558fbe62d0f9ac07c6a0ce4c30",
	"test/formats/testdata/3/keys.yaml":       "0d89a0ce5d8880ef7ac35c3a5a1f0e373f7039f13676f5f541e0eaf9ac2041c9",
	"test/formats/testdata/3/mirror.sql":      "fcf3e27fcbb0d5c27b2bbbf62e5bda494ad96d0f39b4d9cdfcb4b981883467d8",
	"test/formats/testdata/3/mirrored.txt":    "1369088ab0b6c229fca2f50a3b62100788784b1810a2e4a51a020bf22060f51f",
	"test/formats/testdata/3/mysql.sql":       "14ac5e2b823613578fbcc24a0fd394b91da039921cacaf5f8c25f9d492398068",
	"test/formats/testdata/3/postgres.sql":    "00c722d57f2721fc46017671dfb8b4e3e26c539ccff53be48bf0e8c8d9db556e",
	"test/formats/testdata/3/redis.txt":       "9fd58282d053a165bda8ebb8c645ad574ffe9bfb115ec51c40bdba468dd96f55",
}

func TestTheReleasedFixturesAreUnchanged(t *testing.T) {
	for path, want := range asReleased {
		content, err := os.ReadFile(filepath.Join("..", "..", path))
		if err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != want {
			t.Errorf("%s is not as it was released (%v): put it back, and change the code instead", path, err)
		}
	}
}
