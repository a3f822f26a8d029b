# All that an executor needs in a cluster: a namespace for its cells, and the least rights there.
apiVersion: v1
kind: Namespace
metadata:
  name: countersign-cells
  labels:
    # The "baseline" level forbids a Pod to do without the runtime's seccomp profile, which a cell must, to take
    # its own network away. The admission policy below forbids all else that this level would allow.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: executor
  namespace: countersign-cells
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: executor
  namespace: countersign-cells
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [create, get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: executor
  namespace: countersign-cells
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: executor
subjects:
  - kind: ServiceAccount
    name: executor
    namespace: countersign-cells
---
# A second wall, where the cluster enforces it. A cell has no network either way.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: no-traffic
  namespace: countersign-cells
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# So that the executor's credential is no way into a node.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: countersign-cells
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  validations:
    - message: A cell shares no namespace with its node.
      expression: >-
        !object.spec.?hostNetwork.orValue(false) && !object.spec.?hostPID.orValue(false)
        && !object.spec.?hostIPC.orValue(false)
    - message: A cell has no token, and no volume but scratch space.
      expression: >-
        !object.spec.?automountServiceAccountToken.orValue(true)
        && object.spec.?volumes.orValue([]).all(volume, has(volume.emptyDir))
    - message: A cell is one container, with no port or variable.
      expression: >-
        size(object.spec.containers) == 1 && !has(object.spec.initContainers)
        && object.spec.containers.all(each, !has(each.ports) && !has(each.env) && !has(each.envFrom))
    - message: A cell has no privilege.
      expression: >-
        object.spec.containers.map(each, each.securityContext).all(rights,
          rights.runAsNonRoot && !rights.allowPrivilegeEscalation && !rights.?privileged.orValue(false)
          && 'ALL' in rights.capabilities.drop && !has(rights.capabilities.add) && !has(rights.procMount))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: countersign-cells
spec:
  policyName: countersign-cells
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: countersign-cells
