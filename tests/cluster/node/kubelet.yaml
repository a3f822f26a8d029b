apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
tlsCertFile: /run/pki/server.crt
tlsPrivateKeyFile: /run/pki/server.key
authentication:
  x509:
    clientCAFile: /run/pki/ca.crt
healthzPort: 0
maxPods: 90 # Each takes two of the 200 keyrings that the kernel allows a user.
volumePluginDir: /var/lib/volume-plugins

# The node may change no kernel setting and no cgroup.
featureGates:
  KubeletInUserNamespace: true
cgroupsPerQOS: false
enforceNodeAllocatable: []
makeIPTablesUtilChains: false
oomScoreAdj: 0

# The state of the host must not evict a Pod, or remove an image that cannot be pulled again.
failSwapOn: false
evictionHard:
  memory.available: 0%
imageGCHighThresholdPercent: 100
