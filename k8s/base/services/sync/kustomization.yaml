resources: [../../../template]
nameSuffix: -sync
labels:
  - {pairs: {app.kubernetes.io/component: sync}, includeSelectors: true}
