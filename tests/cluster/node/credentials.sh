# shellcheck shell=bash
# Makes the cluster's certificates and kubeconfigs, afresh for each run.

PKI=/run/pki

make_key() {
    openssl ecparam -name prime256v1 -genkey -noout -out "$PKI/$1.key"
}

# make_certificate NAME SUBJECT OPTION...
make_certificate() {
    make_key "$1"
    openssl req -config /dev/null -x509 -days 7 -key "$PKI/$1.key" -out "$PKI/$1.crt" -subj "$2" "${@:3}"
}

# make_kubeconfig NAME FILE
make_kubeconfig() {
    install --mode 600 /dev/stdin "$2" <<END
apiVersion: v1
kind: Config
current-context: test
contexts:
- name: test
  context:
    cluster: test
    user: $1
clusters:
- name: test
  cluster:
    server: https://127.0.0.1:6443
    certificate-authority-data: $(base64 --wrap 0 "$PKI/ca.crt")
users:
- name: $1
  user:
    client-certificate-data: $(base64 --wrap 0 "$PKI/$1.crt")
    client-key-data: $(base64 --wrap 0 "$PKI/$1.key")
END
}

make_credentials() {
    local signed=(-CA "$PKI/ca.crt" -CAkey "$PKI/ca.key")
    mkdir --mode 700 "$PKI"
    make_key tokens
    make_certificate ca /CN=test-cluster -addext basicConstraints=critical,CA:TRUE -addext keyUsage=keyCertSign
    make_certificate server /CN=server "${signed[@]}" -addext extendedKeyUsage=serverAuth \
        -addext "subjectAltName=DNS:localhost,IP:127.0.0.1,IP:$NODE_ADDRESS"
    make_certificate admin /O=system:masters/CN=admin "${signed[@]}" -addext extendedKeyUsage=clientAuth
    make_certificate kubelet "/O=system:nodes/CN=system:node:$NODE_NAME" "${signed[@]}" \
        -addext extendedKeyUsage=clientAuth
    make_kubeconfig admin "$SHARED/admin.kubeconfig"
    make_kubeconfig kubelet "$PKI/kubelet.kubeconfig"
}
