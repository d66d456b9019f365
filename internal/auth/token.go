package auth

import (
	"crypto/rand"
	"crypto/sha256"
)

// NewToken returns a secret to hand out once, and the hash to store.
func NewToken() (token string, hash []byte) {
	token = rand.Text() + rand.Text()
	return token, HashToken(token)
}

// HashToken is what the database knows of a token. A token is random and long, so a fast hash will do.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
