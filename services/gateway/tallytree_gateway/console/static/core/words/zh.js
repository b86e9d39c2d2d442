export default {
  cancel: "取消",
  close: "关闭",
  failed: "出错了",
  httpStatus: "服务器返回了状态码 {status}，请稍后重试。",
  loading: "加载中…",
  offline: "无法连接服务器。请确认 Tallytree 正在运行，然后重试。",
  retry: "重试",
};
