resources: [../../../template]
nameSuffix: -worker
labels:
  - {pairs: {app.kubernetes.io/component: worker}, includeSelectors: true}
